cmake_minimum_required(VERSION 3.16)
project(containers CXX)

find_package(benchmark REQUIRED)
add_executable(containers containers.cpp)
target_link_libraries(containers benchmark::benchmark_main)
