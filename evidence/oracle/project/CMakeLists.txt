# Builds the backend in ./MyISA against an installed LLVM, with LLVM's own CMake
# functions, as nearly as possible the way that LLVM's source tree would.
cmake_minimum_required(VERSION 3.20)
project(Oracle C CXX)

find_package(LLVM REQUIRED CONFIG)
list(APPEND CMAKE_MODULE_PATH ${LLVM_CMAKE_DIR})
include(AddLLVM)
include(TableGen)
include(LLVM-Build)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INCLUDE_CURRENT_DIR ON)
set(LLVM_TABLEGEN_EXE ${CMAKE_SOURCE_DIR}/cached-tblgen.sh)
set(LLVM_TABLEGEN_FLAGS -I ${CMAKE_SOURCE_DIR})
set(LLVM_TARGETS_TO_BUILD MyISA)
set(LLVM_LINK_LLVM_DYLIB OFF)
include_directories(${LLVM_INCLUDE_DIRS})
add_compile_options(-fno-diagnostics-color)
add_link_options(-fuse-ld=gold)
if(NOT EXISTS ${CMAKE_SOURCE_DIR}/MyISA)
  return() # Only the compiler checks are wanted, to seed later builds.
endif()

# In a build with shared libraries, a component does not pass on its own
# dependencies. In the others, libLLVM.so supplies them.
foreach(library ${LLVM_AVAILABLE_LIBS})
  if(TARGET ${library})
    set_property(TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES "")
  endif()
  if(BUILD_SHARED_LIBS AND EXISTS ${ORACLE_SHARED_DIR}/lib${library}.so)
    get_target_property(configuration ${library} IMPORTED_CONFIGURATIONS)
    set_property(TARGET ${library} PROPERTY IMPORTED_LOCATION_${configuration}
      ${ORACLE_SHARED_DIR}/lib${library}.so)
  endif()
endforeach()
if(BUILD_SHARED_LIBS)
  string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Wl,-z,defs")
endif()

add_executable(driver driver.cpp)

if(ORACLE_DYLIB)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
endif()
add_subdirectory(MyISA)

get_property(backend_libraries GLOBAL PROPERTY LLVM_LIBS)
list(APPEND LLVM_AVAILABLE_LIBS ${backend_libraries})
add_llvm_component_group(Engine)
LLVMBuildResolveComponentsLink()

add_custom_target(libraries DEPENDS ${backend_libraries})
if(ORACLE_PRELUDE_DIR)
  foreach(library ${backend_libraries})
    set(prelude MC.h)
    if(library MATCHES CodeGen)
      set(prelude CodeGen.h)
    endif()
    target_compile_options(${library} PRIVATE
      -include ${ORACLE_PRELUDE_DIR}/${prelude} -Werror=invalid-pch
      -ULLVM_EXPORTS) # It matters only on Windows, and would void the header.
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
      # Precompiling loses the pragma with which LLVM turns that warning off.
      target_compile_options(${library} PRIVATE -fpch-preprocess -Wno-init-list-lifetime)
    endif()
  endforeach()
endif()

# What llvm-config would list for the target.
set(members "")
if(TARGET MyISA)
  get_property(members TARGET MyISA PROPERTY LLVM_LINK_COMPONENTS)
endif()
file(WRITE ${CMAKE_BINARY_DIR}/components.txt "${members}\n")

# LLVM's tools call these, going by the files that the backend has.
set(initializers TargetInfo Target TargetMC)
file(GLOB asm_printer MyISA/*AsmPrinter.cpp)
if(asm_printer)
  list(APPEND initializers AsmPrinter)
endif()
foreach(folder AsmParser Disassembler MCA)
  if(EXISTS ${CMAKE_SOURCE_DIR}/MyISA/${folder}/CMakeLists.txt)
    string(REPLACE MCA TargetMCA initializer ${folder})
    list(APPEND initializers ${initializer})
  endif()
endforeach()
list(TRANSFORM initializers REPLACE ".+" "INITIALIZER(LLVMInitializeMyISA\\0)\n")
file(WRITE ${CMAKE_BINARY_DIR}/Initializers.def ${initializers})

llvm_map_components_to_libnames(libraries
  MyISA AllTargetsAsmParsers AllTargetsCodeGens AllTargetsDescs
  AllTargetsDisassemblers AllTargetsInfos AllTargetsMCAs)
if(ORACLE_DYLIB)
  # Stands for libLLVM.so, which exports only what the backend marks visible.
  file(WRITE ${CMAKE_BINARY_DIR}/empty.cpp "")
  add_library(Backend SHARED ${CMAKE_BINARY_DIR}/empty.cpp)
  list(REMOVE_DUPLICATES libraries)
  list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
  target_link_libraries(Backend PRIVATE
    -Wl,--whole-archive ${archives} -Wl,--no-whole-archive LLVM)
  add_dependencies(Backend ${libraries})
  set(libraries Backend)
endif()
# libLLVM.so comes first, so that the components' archives add nothing.
target_link_libraries(driver PRIVATE LLVM ${libraries})
