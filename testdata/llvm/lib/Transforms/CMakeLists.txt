add_subdirectory(Utils)
add_subdirectory(Scalar)
