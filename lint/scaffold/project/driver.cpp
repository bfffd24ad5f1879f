// Stands for LLVM's tools, which were built before this backend existed.
//
//   driver f.ll                                 as llc, with llc's flags
//   driver -assemble f.s -filetype=obj -o f.o   as llvm-mc
//   driver -disassemble f.o                     an object, or else plain bytes

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetLoweringObjectFile.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

#define INITIALIZER(Name) extern "C" void Name();
#include "Initializers.def"
#undef INITIALIZER

static codegen::RegisterCodeGenFlags CodeGenFlags;
static cl::opt<std::string> InputName(cl::Positional, cl::init("-"));
static cl::opt<std::string> OutputName("o", cl::init("-"));
static cl::opt<std::string> TripleName("mtriple", cl::init("myisa"));
static cl::opt<char> OptLevel("O", cl::Prefix, cl::init('2'));
static cl::opt<bool> Assemble("assemble", cl::desc("Read assembly"));
static cl::opt<bool> Disassemble("disassemble", cl::desc("Read machine code"));

[[noreturn]] static void fail(const Twine &Message) {
  errs() << "error: " << Message << '\n';
  exit(1);
}

// Each of the three returns whether it succeeded.

static bool compile(TargetMachine &TM, MemoryBufferRef Input,
                    raw_pwrite_stream &OS) {
  LLVMContext Context;
  SMDiagnostic Diagnostic;
  std::unique_ptr<Module> M = parseIR(
      Input, Diagnostic, Context, ParserCallbacks([&](StringRef, StringRef) {
        return TM.createDataLayout().getStringRepresentation();
      }));
  if (!M) {
    Diagnostic.print(nullptr, errs());
    return false;
  }
  M->setTargetTriple(TM.getTargetTriple());
  codegen::setFunctionAttributes(codegen::getCPUStr(),
                                 codegen::getFeaturesStr(), *M);

  legacy::PassManager PM;
  auto *MMI = new MachineModuleInfoWrapperPass(&TM);
  if (TM.addPassesToEmitFile(PM, OS, nullptr, codegen::getFileType(),
                             /*DisableVerify=*/false, MMI))
    fail("target does not support generation of this file type");
  MCContext &Ctx = MMI->getMMI().getContext();
  TM.getObjFileLowering()->Initialize(Ctx, TM);
  PM.run(*M);
  return !Ctx.hadError() && !Context.getDiagHandlerPtr()->HasErrors;
}

static bool assemble(TargetMachine &TM, MemoryBufferRef Input,
                     raw_pwrite_stream &OS) {
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Input), SMLoc());
  TM.Options.MCOptions.ShowMCEncoding = true;
  MCContext Ctx(TM.getTargetTriple(), TM.getMCAsmInfo(), TM.getMCRegisterInfo(),
                TM.getMCSubtargetInfo(), &Sources, &TM.Options.MCOptions);
  std::unique_ptr<MCObjectFileInfo> Sections(
      TM.getTarget().createMCObjectFileInfo(Ctx, /*PIC=*/false));
  Ctx.setObjectFileInfo(Sections.get());

  auto Streamer = TM.createMCStreamer(OS, nullptr, codegen::getFileType(), Ctx);
  if (!Streamer)
    fail(toString(Streamer.takeError()));
  std::unique_ptr<MCAsmParser> Parser(
      createMCAsmParser(Sources, Ctx, **Streamer, *TM.getMCAsmInfo()));
  std::unique_ptr<MCTargetAsmParser> TargetParser(
      TM.getTarget().createMCAsmParser(*TM.getMCSubtargetInfo(), *Parser,
                                       *TM.getMCInstrInfo(),
                                       TM.Options.MCOptions));
  if (!TargetParser)
    fail("this target does not support assembly parsing");
  Parser->setTargetParser(*TargetParser);
  return !Parser->Run(/*NoInitialTextSection=*/false);
}

// Returns the sections of an object that hold code, or else the whole input.
static SmallVector<StringRef> findCode(MemoryBufferRef Input) {
  if (identify_magic(Input.getBuffer()) != file_magic::elf_relocatable)
    return {Input.getBuffer()};
  ExitOnError Check("error: ");
  auto Object = Check(object::ObjectFile::createObjectFile(Input));
  SmallVector<StringRef> Code;
  for (const object::SectionRef &Section : Object->sections())
    if (Section.isText())
      Code.push_back(Check(Section.getContents()));
  return Code;
}

static bool disassemble(TargetMachine &TM, MemoryBufferRef Input,
                        raw_ostream &OS) {
  const MCSubtargetInfo &STI = *TM.getMCSubtargetInfo();
  MCContext Ctx(TM.getTargetTriple(), TM.getMCAsmInfo(), TM.getMCRegisterInfo(),
                &STI);
  std::unique_ptr<MCDisassembler> Decoder(
      TM.getTarget().createMCDisassembler(STI, Ctx));
  std::unique_ptr<MCInstPrinter> Printer(TM.getTarget().createMCInstPrinter(
      TM.getTargetTriple(), 0, *TM.getMCAsmInfo(), *TM.getMCInstrInfo(),
      *TM.getMCRegisterInfo()));
  if (!Decoder || !Printer)
    fail("no disassembler for target");

  for (StringRef Code : findCode(Input)) {
    ArrayRef<uint8_t> Bytes = arrayRefFromStringRef(Code);
    for (uint64_t Address = 0; Address < Bytes.size();) {
      MCInst Inst;
      uint64_t Size = 0;
      if (Decoder->getInstruction(Inst, Size, Bytes.slice(Address), Address,
                                  nulls()) == MCDisassembler::Fail)
        OS << "\t<unknown>";
      else
        Printer->printInst(&Inst, Address, "", STI, OS);
      OS << '\n';
      Address += std::max<uint64_t>(Size, 1);
    }
  }
  return true;
}

int main(int argc, char **argv) {
#define INITIALIZER(Name) Name();
#include "Initializers.def"

  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializeCore(Registry);
  initializeCodeGen(Registry);
  initializeAnalysis(Registry);
  initializeScalarOpts(Registry);
  initializeTransformUtils(Registry);
  initializeTarget(Registry);
  cl::ParseCommandLineOptions(argc, argv);

  Triple TT(Triple::normalize(TripleName));
  std::string Why;
  const Target *T = TargetRegistry::lookupTarget(codegen::getMArch(), TT, Why);
  if (!T)
    fail(Why);
  std::optional<CodeGenOptLevel> Level = CodeGenOpt::parseLevel(OptLevel);
  if (!Level)
    fail("invalid optimization level");

  TargetOptions Options = codegen::InitTargetOptionsFromCodeGenFlags(TT);
  Options.MCOptions.AsmVerbose = true;
  std::unique_ptr<TargetMachine> TM(T->createTargetMachine(
      TT, codegen::getCPUStr(), codegen::getFeaturesStr(), Options,
      codegen::getExplicitRelocModel(), codegen::getExplicitCodeModel(),
      *Level));
  assert(TM && "Could not allocate target machine!");

  auto Input = MemoryBuffer::getFileOrSTDIN(InputName);
  if (!Input)
    fail(InputName + ": " + Input.getError().message());
  SmallString<0> Output;
  raw_svector_ostream Stream(Output);
  bool Succeeded = Assemble      ? assemble(*TM, **Input, Stream)
                   : Disassemble ? disassemble(*TM, **Input, Stream)
                                 : compile(*TM, **Input, Stream);
  if (!Succeeded)
    return 1;
  ExitOnError("error: ")(writeToOutput(OutputName, [&](raw_ostream &OS) {
    OS << Output;
    return Error::success();
  }));
}
