set(LLVM_TARGET_DEFINITIONS Intrinsics.td)
tablegen(LLVM IntrinsicsSmall.h -gen-intrinsic-enums -intrinsic-prefix=small)
add_public_tablegen_target(intrinsics_gen)
