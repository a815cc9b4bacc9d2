# Run by CPack on the staged files: Debian wants a changelog, manual pages compressed, and libraries stripped.

file(GLOB share ${CPACK_TEMPORARY_DIRECTORY}/*/usr/share)
set(changelog ${share}/doc/batchscope/changelog)

execute_process(COMMAND date --rfc-email OUTPUT_VARIABLE now COMMAND_ERROR_IS_FATAL ANY)
file(WRITE ${changelog} "batchscope (${CPACK_DEBIAN_PACKAGE_VERSION}) unstable; urgency=medium

  * Package of Batchscope ${CPACK_PACKAGE_VERSION}.

 -- ${CPACK_PACKAGE_CONTACT}  ${now}")
file(CHMOD ${changelog} PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)

file(GLOB arrow ${share}/../lib/batchscope/lib*.so.*)
execute_process(COMMAND strip --strip-unneeded ${arrow} COMMAND_ERROR_IS_FATAL ANY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/lintian-overrides ${share}/lintian/overrides/batchscope
  COPYONLY NO_SOURCE_PERMISSIONS)

file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9 --no-name ${changelog} ${pages} COMMAND_ERROR_IS_FATAL ANY)
