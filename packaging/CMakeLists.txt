include(GNUInstallDirs)

# Beside the programs in the build tree too, where it finds batchscope-cli as it does when installed.
configure_file(batchscope-audit-slurm ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/batchscope-audit-slurm COPYONLY)

install(TARGETS batchscope-cli COMPONENT cli)
install(PROGRAMS batchscope-audit-slurm TYPE BIN COMPONENT cli)
if(BATCHSCOPE_GUI)
  install(TARGETS batchscope COMPONENT window)
endif()
