target_sources(batchscope_engine PRIVATE
  audit.cpp
  checker.cpp
  estimate.cpp
  file_check.cpp
  line_sorter.cpp
  listing.cpp
  merge.cpp
  place.cpp
  record.cpp
  report.cpp
  report_lines.cpp
  report_writer.cpp
  run.cpp
  run_source.cpp
  summary.cpp)
