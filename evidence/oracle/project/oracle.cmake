# What the oracle adds to the project that `backendlint new --llvm` writes. CMake reads this at that
# project's project() line, and calls oracle_finish after its last.
set(LLVM_TABLEGEN_EXE ${CMAKE_SOURCE_DIR}/cached-tblgen.sh)
set(LLVM_TABLEGEN_FLAGS -I ${CMAKE_SOURCE_DIR})
include_directories(${ORACLE_TD_DIR})
set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON) # The preludes are shared by all builds.
add_compile_options(-fno-diagnostics-color)
add_link_options(-fuse-ld=gold)
if(BUILD_SHARED_LIBS)
  string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Wl,-z,defs")
endif()

function(oracle_finish)
  add_custom_target(libraries DEPENDS ${backend_libraries})

  foreach(library ${LLVM_AVAILABLE_LIBS})
    if(BUILD_SHARED_LIBS AND EXISTS ${ORACLE_SHARED_DIR}/lib${library}.so)
      get_target_property(configuration ${library} IMPORTED_CONFIGURATIONS)
      set_property(TARGET ${library} PROPERTY IMPORTED_LOCATION_${configuration}
        ${ORACLE_SHARED_DIR}/lib${library}.so)
    endif()
  endforeach()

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

  if(ORACLE_DYLIB)
    # Stands for libLLVM.so, which exports only what the backend marks visible.
    set_target_properties(${backend_libraries} PROPERTIES CXX_VISIBILITY_PRESET hidden)
    file(WRITE ${CMAKE_BINARY_DIR}/empty.cpp "")
    add_library(Backend SHARED ${CMAKE_BINARY_DIR}/empty.cpp)
    list(REMOVE_DUPLICATES libraries)
    list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
    target_link_libraries(Backend PRIVATE
      -Wl,--whole-archive ${archives} -Wl,--no-whole-archive LLVM)
    add_dependencies(Backend ${libraries})
    set_property(TARGET driver PROPERTY LINK_LIBRARIES LLVM Backend)
  endif()
endfunction()
cmake_language(DEFER CALL oracle_finish)
