add_lld_library(lldELF
  Arch/Small.cpp
  Target.cpp
  )
