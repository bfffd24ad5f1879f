cmake_minimum_required(VERSION 3.20.0)

set(LLVM_VERSION_MAJOR 22)
set(LLVM_VERSION_MINOR 1)
set(LLVM_VERSION_PATCH 0)

project(LLVM
  VERSION ${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}.${LLVM_VERSION_PATCH}
  LANGUAGES C CXX ASM)

set(LLVM_MAIN_SRC_DIR ${CMAKE_CURRENT_SOURCE_DIR})
set(LLVM_MAIN_INCLUDE_DIR ${LLVM_MAIN_SRC_DIR}/include)
list(INSERT CMAKE_MODULE_PATH 0 "${CMAKE_CURRENT_SOURCE_DIR}/cmake/modules")

set(LLVM_ALL_TARGETS
  ARM
  AVR
  Lanai
  MSP430
  RISCV
  Sparc
  X86
  )

set(LLVM_ALL_EXPERIMENTAL_TARGETS
  ARC
  Demo
  M68k
  MyISA
  Xtensa
)

set(LLVM_TARGETS_TO_BUILD "all" CACHE STRING "The targets to build.")
set(LLVM_EXPERIMENTAL_TARGETS_TO_BUILD "" CACHE STRING "The experimental ones.")
if(LLVM_TARGETS_TO_BUILD STREQUAL "all")
  set(LLVM_TARGETS_TO_BUILD ${LLVM_ALL_TARGETS})
endif()
list(APPEND LLVM_TARGETS_TO_BUILD ${LLVM_EXPERIMENTAL_TARGETS_TO_BUILD})

foreach(t ${LLVM_TARGETS_TO_BUILD})
  set(td ${LLVM_MAIN_SRC_DIR}/lib/Target/${t})
  if(NOT "${t}" IN_LIST LLVM_ALL_TARGETS AND NOT "${t}" IN_LIST LLVM_EXPERIMENTAL_TARGETS_TO_BUILD)
    message(FATAL_ERROR "`${t}' must be passed via LLVM_EXPERIMENTAL_TARGETS_TO_BUILD.")
  endif()
  string(APPEND LLVM_ENUM_TARGETS "LLVM_TARGET(${t})\n")

  file(GLOB asmp_file "${td}/*AsmPrinter.cpp")
  if(asmp_file)
    string(APPEND LLVM_ENUM_ASM_PRINTERS "LLVM_ASM_PRINTER(${t})\n")
  endif()
  if(EXISTS ${td}/AsmParser/CMakeLists.txt)
    string(APPEND LLVM_ENUM_ASM_PARSERS "LLVM_ASM_PARSER(${t})\n")
  endif()
  if(EXISTS ${td}/Disassembler/CMakeLists.txt)
    string(APPEND LLVM_ENUM_DISASSEMBLERS "LLVM_DISASSEMBLER(${t})\n")
  endif()
  if(EXISTS ${td}/MCA/CMakeLists.txt)
    string(APPEND LLVM_ENUM_TARGETMCAS "LLVM_TARGETMCA(${t})\n")
  endif()
endforeach()

set(CMAKE_INCLUDE_CURRENT_DIR ON)
include_directories(${LLVM_INCLUDE_DIR} ${LLVM_MAIN_INCLUDE_DIR})

include(AddLLVM)
include(TableGen)

add_subdirectory(utils/TableGen)
add_subdirectory(lib)
