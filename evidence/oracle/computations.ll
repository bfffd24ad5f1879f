; The functions that computations.go calls, beside those that it writes itself.

@counter = global i32 7
@halves = global [4 x i16] [i16 1, i16 -2, i16 3, i16 -4]
@bytes = global [4 x i8] c"\01\FE\03\FC"
@pointer = global ptr getelementptr (i16, ptr @halves, i32 3)
@callee = global ptr @weigh

declare i32 @increment(i32)

define i32 @globals(i32 %a) {
  %old = load i32, ptr @counter
  %sum = add i32 %old, %a
  store volatile i32 %sum, ptr @counter
  %new = load volatile i32, ptr @counter
  %second = load i16, ptr getelementptr (i16, ptr @halves, i32 1)
  %p = load ptr, ptr @pointer
  %last = load i16, ptr %p
  %product = mul i16 %second, %last
  %wide = sext i16 %product to i32
  %result = add i32 %new, %wide
  ret i32 %result
}

define i32 @load_half(i32 %i) {
  %p = getelementptr i16, ptr @halves, i32 %i
  %v = load i16, ptr %p
  %result = sext i16 %v to i32
  ret i32 %result
}

define i32 @load_half_unsigned(i32 %i) {
  %p = getelementptr i16, ptr @halves, i32 %i
  %v = load i16, ptr %p
  %result = zext i16 %v to i32
  ret i32 %result
}

define i32 @load_byte(i32 %i) {
  %p = getelementptr i8, ptr @bytes, i32 %i
  %v = load i8, ptr %p
  %result = sext i8 %v to i32
  ret i32 %result
}

define i32 @load_byte_unsigned(i32 %i) {
  %p = getelementptr i8, ptr @bytes, i32 %i
  %v = load i8, ptr %p
  %result = zext i8 %v to i32
  ret i32 %result
}

define i32 @stores(i32 %a) {
  %slot = alloca i32
  store volatile i32 %a, ptr %slot
  %upper = getelementptr i8, ptr %slot, i32 2
  store volatile i16 4660, ptr %upper
  store volatile i8 86, ptr %slot
  %result = load volatile i32, ptr %slot
  ret i32 %result
}

define i32 @larger(i32 %a, i32 %b) {
  %greater = icmp sgt i32 %a, %b
  %result = select i1 %greater, i32 %a, i32 %b
  ret i32 %result
}

define i32 @sum_below(i32 %n) {
entry:
  %empty = icmp eq i32 %n, 0
  br i1 %empty, label %done, label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %total, %body ]
  %total = add i32 %sum, %i
  %next = call i32 @increment(i32 %i)
  %more = icmp slt i32 %next, %n
  br i1 %more, label %body, label %done
done:
  %result = phi i32 [ -1, %entry ], [ %total, %body ]
  ret i32 %result
}

define i32 @jump_table(i32 %a) {
  switch i32 %a, label %other [ i32 0, label %zero
                                i32 1, label %one
                                i32 2, label %two
                                i32 3, label %three ]
zero:
  ret i32 11
one:
  ret i32 305419896
two:
  ret i32 40000
three:
  ret i32 -3
other:
  ret i32 %a
}

; Tail merging joins the two ends with a branch.
define i32 @same_ends(i32 %a) optsize {
  %slot = alloca i32
  %c = icmp eq i32 %a, 0
  br i1 %c, label %one, label %two
one:
  store volatile i32 1, ptr @counter
  store volatile i32 7, ptr %slot
  store volatile i32 8, ptr %slot
  %x = load volatile i32, ptr @counter
  ret i32 %x
two:
  store volatile i32 2, ptr @counter
  store volatile i32 7, ptr %slot
  store volatile i32 8, ptr %slot
  %y = load volatile i32, ptr @counter
  ret i32 %y
}

define internal i32 @factorial(i32 %n) {
  %last = icmp ult i32 %n, 2
  br i1 %last, label %done, label %more
more:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %result = mul i32 %rest, %n
  ret i32 %result
done:
  ret i32 1
}

; The result's hexadecimal digits are the arguments.
define i32 @weigh(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f) {
  %a4 = shl i32 %a, 4
  %ab = add i32 %a4, %b
  %b4 = shl i32 %ab, 4
  %bc = add i32 %b4, %c
  %c4 = shl i32 %bc, 4
  %cd = add i32 %c4, %d
  %d4 = shl i32 %cd, 4
  %de = add i32 %d4, %e
  %e4 = shl i32 %de, 4
  %result = add i32 %e4, %f
  ret i32 %result
}

; More values live across a call than there are registers to keep them.
define i32 @spills(i32 %a) {
  %b = call i32 @increment(i32 %a)
  %c = call i32 @increment(i32 %b)
  %d = call i32 @increment(i32 %c)
  %e = call i32 @increment(i32 %d)
  %f = call i32 @increment(i32 %e)
  %up = call i32 @weigh(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f)
  %function = load ptr, ptr @callee
  %down = call i32 %function(i32 %f, i32 %e, i32 %d, i32 %c, i32 %b, i32 %a)
  %result = sub i32 %down, %up
  ret i32 %result
}

define i32 @large_frame(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e) {
  %far = alloca i32
  %large = alloca [20000 x i32]
  %near = alloca i32
  store volatile i32 %a, ptr %far
  store volatile i32 %b, ptr %large
  store volatile i32 %c, ptr %near
  %end = getelementptr i32, ptr %large, i32 19999
  store volatile i32 %d, ptr %end
  %f = call i32 @increment(i32 %e)
  %a2 = load volatile i32, ptr %far
  %b2 = load volatile i32, ptr %large
  %c2 = load volatile i32, ptr %near
  %d2 = load volatile i32, ptr %end
  %result = call i32 @weigh(i32 %a2, i32 %b2, i32 %c2, i32 %d2, i32 %e, i32 %f)
  ret i32 %result
}

define i32 @dynamic_frame(i32 %n) {
  %fixed = alloca i32
  %dynamic = alloca i32, i32 %n
  store volatile i32 16, ptr %fixed
  store volatile i32 %n, ptr %dynamic
  %digits = call i32 @weigh(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6)
  %x = load volatile i32, ptr %fixed
  %y = load volatile i32, ptr %dynamic
  %sum = add i32 %digits, %x
  %result = add i32 %sum, %y
  ret i32 %result
}

define i32 @difference(i32 %a, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %b = va_arg ptr %list, i32
  %c = va_arg ptr %list, i32
  call void @llvm.va_end(ptr %list)
  %ab = sub i32 %a, %b
  %result = sub i32 %ab, %c
  ret i32 %result
}

define i32 @variadic(i32 %a) {
  %result = call i32 (i32, ...) @difference(i32 %a, i32 20, i32 3)
  ret i32 %result
}

define i32 @spoil(ptr byval([40 x i32]) %copy) {
  %old = load volatile i32, ptr %copy
  store volatile i32 0, ptr %copy
  ret i32 %old
}

define i32 @by_value(i32 %a) {
  %original = alloca [40 x i32]
  store i32 %a, ptr %original
  %seen = call i32 @spoil(ptr byval([40 x i32]) %original)
  %kept = load i32, ptr %original
  %result = add i32 %seen, %kept
  ret i32 %result
}

; Two results fit in registers, and three do not.
define i64 @square(i32 %a) {
  %wide = zext i32 %a to i64
  %result = mul i64 %wide, %wide
  ret i64 %result
}

define [3 x i32] @three(i32 %a) {
  %result = insertvalue [3 x i32] [i32 1, i32 2, i32 0], i32 %a, 2
  ret [3 x i32] %result
}

define i32 @wide_results(i32 %a, i32 %shift) {
  %square = call i64 @square(i32 %a)
  %amount = zext i32 %shift to i64
  %shifted = lshr i64 %square, %amount
  %low = trunc i64 %shifted to i32
  %all = call [3 x i32] @three(i32 %low)
  %result = extractvalue [3 x i32] %all, 2
  ret i32 %result
}
