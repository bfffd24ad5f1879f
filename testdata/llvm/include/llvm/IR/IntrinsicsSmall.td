let TargetPrefix = "small" in
def int_small_time : Intrinsic<[llvm_i32_ty]>;
