add_executable(gpuduel_read_speed EXCLUDE_FROM_ALL read_speed.cpp)
target_link_libraries(gpuduel_read_speed PRIVATE gpuduel::common fmt::fmt)
