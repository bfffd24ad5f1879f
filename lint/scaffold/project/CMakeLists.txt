# Builds the backend in MyISA/ and a driver for it, against an installed LLVM.
# It uses LLVM's own CMake functions, so MyISA/ is written as in LLVM's tree.
cmake_minimum_required(VERSION 3.20)
project(MyISAProject C CXX)

find_package(LLVM REQUIRED CONFIG)
list(APPEND CMAKE_MODULE_PATH ${LLVM_CMAKE_DIR})
include(AddLLVM)
include(TableGen)
include(LLVM-Build)
find_program(LLVM_TABLEGEN_EXE llvm-tblgen
  PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INCLUDE_CURRENT_DIR ON)
set(LLVM_TARGETS_TO_BUILD MyISA)
set(LLVM_LINK_LLVM_DYLIB OFF) # Or LLVM would leave out the backend's libraries.
include_directories(${LLVM_INCLUDE_DIRS})

add_subdirectory(MyISA)

# Turns the LINK_COMPONENTS of the backend into libraries.
get_property(backend_libraries GLOBAL PROPERTY LLVM_LIBS)
list(APPEND LLVM_AVAILABLE_LIBS ${backend_libraries})
add_llvm_component_group(Engine)
LLVMBuildResolveComponentsLink()

# Nearly all of the build's time would go to reading these headers many times.
if(TARGET LLVMMyISACodeGen AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  target_precompile_headers(LLVMMyISACodeGen PRIVATE
    <llvm/CodeGen/CodeGenTargetMachineImpl.h>
    <llvm/CodeGen/TargetInstrInfo.h>
    <llvm/CodeGen/TargetLowering.h>)
endif()

# The driver calls the initializers that LLVM's tools would, going by the files
# that the backend has.
set(initializers TargetInfo Target TargetMC)
file(GLOB asm_printer MyISA/*AsmPrinter.cpp)
if(asm_printer)
  list(APPEND initializers AsmPrinter)
endif()
foreach(folder AsmParser Disassembler MCA)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/MyISA/${folder}/CMakeLists.txt)
    string(REPLACE MCA TargetMCA initializer ${folder})
    list(APPEND initializers ${initializer})
  endif()
endforeach()
list(TRANSFORM initializers REPLACE ".+" "INITIALIZER(LLVMInitializeMyISA\\0)")
list(JOIN initializers "\n" initializers)
file(CONFIGURE OUTPUT Initializers.def CONTENT "${initializers}\n")

llvm_map_components_to_libnames(libraries
  MyISA AllTargetsAsmParsers AllTargetsCodeGens AllTargetsDescs
  AllTargetsDisassemblers AllTargetsInfos AllTargetsMCAs)

add_executable(driver driver.cpp)
llvm_update_compile_flags(driver)
if(TARGET LLVM)
  # The one shared library comes first, so the components' archives add nothing,
  # and what they depend on need not be installed.
  foreach(library ${LLVM_AVAILABLE_LIBS})
    if(TARGET ${library} AND NOT library IN_LIST backend_libraries)
      set_property(TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES "")
    endif()
  endforeach()
  target_link_libraries(driver PRIVATE LLVM ${libraries})
else()
  llvm_map_components_to_libnames(components
    CodeGen IRReader MCDisassembler MCParser Object ScalarOpts)
  target_link_libraries(driver PRIVATE ${libraries} ${components})
endif()
