# Each backend has a library and a targets file of its own, so several can share one prefix.
include(CMakePackageConfigHelpers)
set(packageFolder ${CMAKE_INSTALL_LIBDIR}/cmake/cria)

install(TARGETS cria EXPORT criaTargets ARCHIVE)
install(DIRECTORY include/cria TYPE INCLUDE)
install(EXPORT criaTargets NAMESPACE cria:: FILE cria-${criaBackend}.cmake DESTINATION ${packageFolder}/${criaBackend})

write_basic_package_version_file(criaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/criaConfig.cmake cmake/criaBackend.cmake cmake/criaEnable.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/criaConfigVersion.cmake DESTINATION ${packageFolder})
