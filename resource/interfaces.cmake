option(RELOCATABLE "Let the interfaces load without LD_LIBRARY_PATH, as a wheel's must" OFF)

# Generates the project's action/, msg/ and srv/, given the packages whose types they use.
macro(generate_interfaces)
  find_package(rosidl_default_generators REQUIRED)
  foreach(package ${ARGN})
    find_package(${package} REQUIRED)
  endforeach()

  if(RELOCATABLE)
    # The second leads from lib/pythonX.Y/site-packages/<package> back to lib.
    set(CMAKE_INSTALL_RPATH "$ORIGIN;$ORIGIN/../../..")
  endif()

  file(GLOB interfaces RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
    action/*.action msg/*.msg srv/*.srv)
  rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${ARGN})
  ament_export_dependencies(rosidl_default_runtime)
  forget_python_headers()

  if(RELOCATABLE)
    link_type_supports()
  endif()
endmacro()

# These targets export where Python's headers were, although each package finds them by itself.
# CMake refuses such a path if it is missing (PyPI's ROS wheels) or in the source (our .venv).
function(forget_python_headers)
  get_directory_property(targets IMPORTED_TARGETS)
  list(FILTER targets INCLUDE REGEX "__rosidl_generator_py$")
  set_property(TARGET ${targets} ${PROJECT_NAME}__rosidl_generator_py
    PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
endfunction()

# ROS opens these by bare name, which finds a library outside its path only if it is already loaded.
function(link_type_supports)
  foreach(kind fastrtps_c introspection_c)
    if(TARGET ${PROJECT_NAME}__rosidl_typesupport_${kind})
      target_link_libraries(${PROJECT_NAME}__rosidl_generator_py PRIVATE
        -Wl,--no-as-needed ${PROJECT_NAME}__rosidl_typesupport_${kind})
    endif()
  endforeach()
endfunction()
