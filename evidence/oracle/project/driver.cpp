// Does what llc does, in the same order and with the same flags and messages,
// for the one backend that it is linked with.

#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/MCTargetOptionsCommandFlags.h"
#include "llvm/MC/TargetRegistry.h"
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
static cl::opt<std::string> Input(cl::Positional, cl::init("-"));
static cl::opt<std::string> TripleName("mtriple");
static cl::opt<char> OptLevel("O", cl::Prefix, cl::init('2'));

static int fail(const Twine &Message) {
  errs() << "llc: error: " << Message << '\n';
  return 1;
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
  std::string Error;
  const Target *T = TargetRegistry::lookupTarget(codegen::getMArch(), TT, Error);
  if (!T)
    return fail(Error);

  TargetOptions Options = codegen::InitTargetOptionsFromCodeGenFlags(TT);
  Options.MCOptions.AsmVerbose = true;
  std::unique_ptr<TargetMachine> TM(T->createTargetMachine(
      TT, codegen::getCPUStr(), codegen::getFeaturesStr(), Options,
      codegen::getExplicitRelocModel(), codegen::getExplicitCodeModel(),
      *CodeGenOpt::parseLevel(OptLevel)));
  assert(TM && "Could not allocate target machine!");

  LLVMContext Context;
  SMDiagnostic Diagnostic;
  std::unique_ptr<Module> M = parseIRFile(
      Input, Diagnostic, Context, ParserCallbacks([&](StringRef, StringRef) {
        return TM->createDataLayout().getStringRepresentation();
      }));
  if (!M)
    return fail(Diagnostic.getMessage());
  M->setTargetTriple(TT);
  codegen::setFunctionAttributes(codegen::getCPUStr(),
                                 codegen::getFeaturesStr(), *M);

  SmallString<0> Output;
  raw_svector_ostream Stream(Output);
  legacy::PassManager PM;
  auto *MMI = new MachineModuleInfoWrapperPass(TM.get());
  if (TM->addPassesToEmitFile(PM, Stream, nullptr, codegen::getFileType(),
                              /*DisableVerify=*/false, MMI))
    return fail("target does not support generation of this file type");
  MCContext &MC = MMI->getMMI().getContext();
  TM->getObjFileLowering()->Initialize(MC, *TM);
  PM.run(*M);

  outs() << Output;
  return MC.hadError() || Context.getDiagHandlerPtr()->HasErrors;
}
