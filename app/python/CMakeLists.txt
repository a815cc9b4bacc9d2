# The compiled part of the Python package. One build of it serves every Python from 3.10 on.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(batchscope_python BACKEND_MODULE nanobind_backend NB_SUPPRESS_WARNINGS)
batchscope_add_folders(batchscope_python core)
batchscope_configure_library_part(batchscope_python views)
target_link_libraries(batchscope_python PRIVATE batchscope_commands)
# A trainer's process has its own CUDA runtime, which must not meet ours.
target_link_options(batchscope_python PRIVATE LINKER:--exclude-libs,ALL)

# With this folder's parent on PYTHONPATH, the package can be imported without being installed.
set(package ${PROJECT_BINARY_DIR}/site/batchscope)
set_target_properties(batchscope_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/batchscope batchscope/*.py)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/batchscope/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS batchscope_python DESTINATION batchscope COMPONENT python)
  install(PROGRAMS ../../packaging/batchscope-audit-slurm DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
