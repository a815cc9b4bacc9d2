target_sources(batchscope_engine PRIVATE
  bev_samples.cpp
  chats.cpp
  collated_samples.cpp
  files.cpp
  made_tensors.cpp
  packing_samples.cpp
  profiling_samples.cpp
  run_sample.cpp
  samples.cpp
  street.cpp
  trtllm_samples.cpp
  vision_samples.cpp
  vocabulary.cpp)
