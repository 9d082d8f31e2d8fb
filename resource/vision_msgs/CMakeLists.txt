cmake_minimum_required(VERSION 3.21)
project(vision_msgs)

find_package(ament_cmake REQUIRED)
include(../interfaces.cmake)
generate_interfaces(std_msgs geometry_msgs)
ament_package()
