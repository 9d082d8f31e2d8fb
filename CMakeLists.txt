cmake_minimum_required(VERSION 3.21)
project(ormot_ros)

find_package(ament_cmake REQUIRED)
include(resource/interfaces.cmake)
generate_interfaces(action_msgs geometry_msgs std_msgs)

# ament_python_install_package would clash with the generated package of the same name.
# Our __init__.py is installed after the generator's empty one, and replaces it.
install(DIRECTORY ormot_ros/ DESTINATION ${PYTHON_INSTALL_DIR}/${PROJECT_NAME}
  PATTERN __pycache__ EXCLUDE)
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
configure_file(resource/ormot.in ormot @ONLY)
install(PROGRAMS ${PROJECT_BINARY_DIR}/ormot DESTINATION lib/${PROJECT_NAME})

ament_package()
