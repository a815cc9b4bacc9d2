find_package(ZLIB REQUIRED)
find_package(yaml-cpp REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)

add_library(batchscope_engine STATIC
  bev/bev_view.cpp
  bev/calibration.cpp
  bev/check.cpp
  bev/choice.cpp
  bev/compute.cpp
  bev/input.cpp
  bev/offenders.cpp
  bev/operands.cpp
  bev/pictures.cpp
  bev/point_list.cpp
  bev/problem.cpp
  bev/rank_rules.cpp
  bev/result_rules.cpp
  bev/sample_tables.cpp
  bev/shapes.cpp
  bev/summary.cpp
  bev/value_rules.cpp
  bev/verdicts.cpp
  check/areas.cpp
  check/check.cpp
  core/dump.cpp
  core/element.cpp
  core/error.cpp
  core/finding.cpp
  core/json_writer.cpp
  core/memory.cpp
  core/settings.cpp
  core/tensor.cpp
  core/text.cpp
  core/version.cpp
  formats/call_arguments.cpp
  formats/input.cpp
  formats/json_reader.cpp
  formats/naming.cpp
  formats/npy_header.cpp
  formats/npy_reader.cpp
  formats/npz_reader.cpp
  formats/numbers.cpp
  formats/numpy_array.cpp
  formats/output_file.cpp
  formats/pickle_calls.cpp
  formats/pickle_cursor.cpp
  formats/pickle_machine.cpp
  formats/pickled_numpy.cpp
  formats/plain_lists.cpp
  formats/printed_tensor.cpp
  formats/python_literal.cpp
  formats/read_dump.cpp
  formats/readers.cpp
  formats/safetensors.cpp
  formats/settings_file.cpp
  formats/stream.cpp
  formats/strided.cpp
  formats/text_encoding.cpp
  formats/text_reader.cpp
  formats/torch_file.cpp
  formats/torch_tensor.cpp
  formats/tree.cpp
  formats/write_tensors.cpp
  formats/yaml_reader.cpp
  formats/zip_directory.cpp
  formats/zip_member.cpp
  formats/zip_writer.cpp
  intake/batch.cpp
  intake/collated.cpp
  intake/containers.cpp
  intake/dialect.cpp
  intake/grids.cpp
  intake/intake.cpp
  intake/jagged.cpp
  intake/labels.cpp
  intake/mapping.cpp
  intake/masks.cpp
  intake/offsets.cpp
  intake/pairs.cpp
  intake/parts.cpp
  intake/ragged_table.cpp
  intake/rows.cpp
  intake/shard.cpp
  intake/slot_fields.cpp
  intake/stored_settings.cpp
  packing/attention_picture.cpp
  packing/batch_view.cpp
  packing/boundary_rules.cpp
  packing/check.cpp
  packing/check_summary.cpp
  packing/cp_chunks.cpp
  packing/dumped_view.cpp
  packing/geometry.cpp
  packing/inspection.cpp
  packing/offset_rules.cpp
  packing/pack.cpp
  packing/pack_input.cpp
  packing/pack_summary.cpp
  packing/pack_warnings.cpp
  packing/packed_view.cpp
  packing/packer.cpp
  packing/placement.cpp
  packing/replacements.cpp
  packing/slot_rules.cpp
  packing/slot_values.cpp
  packing/view_figures.cpp
  plan/bin_packing.cpp
  plan/lengths.cpp
  plan/plan.cpp
  plan/plan_view.cpp
  positions/check.cpp
  positions/choose_model.cpp
  positions/comparison.cpp
  positions/compute.cpp
  positions/expansion.cpp
  positions/grids.cpp
  positions/model.cpp
  positions/model_config.cpp
  positions/positions_view.cpp
  positions/prompt.cpp
  positions/prompt_rules.cpp
  positions/side_rules.cpp
  positions/typed_layout.cpp
  positions/verdicts.cpp
  positions/walk.cpp
  samples/bev_samples.cpp
  samples/chats.cpp
  samples/collated_samples.cpp
  samples/packing_samples.cpp
  samples/samples.cpp
  samples/street.cpp
  samples/vision_samples.cpp
  samples/vocabulary.cpp
  tensors/diff.cpp
  tensors/listing.cpp
  tensors/slice.cpp
  tensors/statistics.cpp
  tokenizer/decoder.cpp
  tokenizer/load.cpp
  tokenizer/tokenizer.cpp)
batchscope_configure_target(batchscope_engine)
target_include_directories(batchscope_engine SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
target_compile_definitions(batchscope_engine PRIVATE BATCHSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(batchscope_engine
  PUBLIC batchscope_kernels
  PRIVATE ZLIB::ZLIB $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

# The model presets are compiled in, so that the programs need no files beside them.
set(presets ${PROJECT_SOURCE_DIR}/resources/mrope_models.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${presets})
file(READ ${presets} BATCHSCOPE_MODEL_PRESETS)
configure_file(positions/model_presets.h.in generated/engine/positions/model_presets.h @ONLY)
target_include_directories(batchscope_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
