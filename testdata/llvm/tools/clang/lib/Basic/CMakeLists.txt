add_clang_library(clangBasic
  TargetInfo.cpp
  Targets.cpp
  Targets/ARC.cpp
  )
