; What every build must compile, unless a fault brings its own input.

@counter = global i32 7
@table = global [4 x i16] [i16 1, i16 2, i16 3, i16 4]
@pointer = global ptr @counter

declare i32 @external(i32, ptr)
declare i32 @variadic(i32, ...)
declare void @by_value(ptr byval([12 x i32]))

define void @nothing() {
  ret void
}

define i32 @arithmetic(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %difference = sub i32 %sum, 305419896
  %product = mul i32 %difference, %b
  %masked = and i32 %product, 255
  %shifted = shl i32 %masked, %a
  %mixed = xor i32 %shifted, %b
  %halved = ashr i32 %mixed, 1
  %result = sub i32 %a, %halved
  ret i32 %result
}

define i32 @division(i32 %a, i32 %b) {
  %quotient = sdiv i32 %a, %b
  %remainder = urem i32 %quotient, 10
  ret i32 %remainder
}

define i64 @wide(i64 %a, i64 %b) {
  %product = mul i64 %a, %b
  %shifted = lshr i64 %product, %b
  %sum = add i64 %shifted, %a
  ret i64 %sum
}

define i32 @narrow(i32 %a, ptr %p) {
  %byte = trunc i32 %a to i8
  store i8 %byte, ptr %p
  %extended = sext i8 %byte to i32
  ret i32 %extended
}

define i32 @globals() {
  %old = load i32, ptr @counter
  %half = load i16, ptr getelementptr (i16, ptr @table, i32 2)
  %step = sext i16 %half to i32
  %new = add i32 %old, %step
  store i32 %new, ptr @counter
  ret i32 %new
}

define i32 @choice(i32 %a, i32 %b, i32 %c) {
  %greater = icmp sgt i32 %a, %b
  %chosen = select i1 %greater, i32 %c, i32 %b
  %below = icmp ult i32 %chosen, %a
  %result = zext i1 %below to i32
  ret i32 %result
}

define i32 @loop(ptr %p, i32 %n) {
entry:
  %empty = icmp eq i32 %n, 0
  br i1 %empty, label %done, label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %total, %body ]
  %address = getelementptr i32, ptr %p, i32 %i
  %value = load i32, ptr %address
  %total = add i32 %sum, %value
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %body, label %done
done:
  %result = phi i32 [ 0, %entry ], [ %total, %body ]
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
  ret i32 5
two:
  ret i32 42
three:
  ret i32 -3
other:
  ret i32 %a
}

define i32 @stack_arguments(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f) {
  %sum = add i32 %a, %f
  %result = sub i32 %sum, %e
  ret i32 %result
}

define i32 @calls(i32 %a, ptr %function) uwtable {
  %slot = alloca i32
  store i32 %a, ptr %slot
  %first = call i32 @external(i32 %a, ptr %slot)
  %second = call i32 @stack_arguments(i32 1, i32 2, i32 3, i32 4, i32 %first, i32 %a)
  %third = call i32 %function(i32 %second)
  %fourth = call i32 (i32, ...) @variadic(i32 %third, i32 %a)
  call void @by_value(ptr byval([12 x i32]) %function)
  %kept = load i32, ptr %slot
  %sum = add i32 %fourth, %kept
  %result = add i32 %sum, %first
  ret i32 %result
}

define i32 @frames(i32 %n) uwtable {
  %large = alloca [20000 x i32]
  %small = alloca i32
  %dynamic = alloca i32, i32 %n
  %first = call i32 @external(i32 %n, ptr %large)
  %second = call i32 @external(i32 %first, ptr %small)
  %third = call i32 (i32, ...) @variadic(i32 %second, ptr %dynamic)
  ret i32 %third
}

define i32 @first_variadic(i32 %n, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %value = va_arg ptr %list, i32
  call void @llvm.va_end(ptr %list)
  ret i32 %value
}

; Tail merging joins the two ends, and needs insertBranch to do it.
define void @same_ends(i1 %c, ptr %p) optsize {
  br i1 %c, label %one, label %two
one:
  store volatile i32 1, ptr %p
  store volatile i32 7, ptr %p
  store volatile i32 8, ptr %p
  store volatile i32 9, ptr %p
  ret void
two:
  store volatile i32 2, ptr %p
  store volatile i32 7, ptr %p
  store volatile i32 8, ptr %p
  store volatile i32 9, ptr %p
  ret void
}
