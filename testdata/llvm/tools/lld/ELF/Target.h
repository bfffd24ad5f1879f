namespace lld::elf {
struct Ctx;
void setSmallTargetInfo(Ctx &);
void setTarget(Ctx &);
} // namespace lld::elf
