#include <batchscope/batchscope.h>

#include <iostream>

int main() {
  namespace api = batchscope::api;
  try {
    api::Dump batch;
    batch.set("input_ids", api::Tensor::of<int64_t>({2, 4}, {0, 5, 6, 7, 0, 0, 8, 9}));
    const api::Result packed = api::pack(batch, {{"pad-id", "0"}});

    std::cout << "cu_seqlens";
    for (const int32_t offset : packed.tensors.at("cu_seqlens").values<int32_t>()) {
      std::cout << ' ' << offset;
    }
    std::cout << '\n';
    return 0;
  } catch (const api::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
