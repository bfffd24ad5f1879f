def add;

class RuntimeLibcallPredicate<code cond> {
  code Cond = cond;
}

def AlwaysAvailable : RuntimeLibcallPredicate<"">;

class RuntimeLibcall;

class RuntimeLibcallImpl<RuntimeLibcall provides, string name = NAME> {
  RuntimeLibcall Provides = provides;
  string LibCallFuncName = name;
}

class LibcallImpls<dag members, RuntimeLibcallPredicate predicate = AlwaysAvailable> {
  dag MemberList = members;
  RuntimeLibcallPredicate AvailabilityPredicate = predicate;
}

class SystemRuntimeLibrary<RuntimeLibcallPredicate predicate, dag members> {
  RuntimeLibcallPredicate TriplePred = predicate;
  LibcallImpls MemberList = LibcallImpls<members>;
}
