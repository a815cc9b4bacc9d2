add_library(batchscope_widgets STATIC
  bev/bev_details.cpp
  bev/bev_navigator.cpp
  bev/bev_page.cpp
  bev/bev_state.cpp
  bev/camera_panels.cpp
  bev/choice_bar.cpp
  bev/compare_pane.cpp
  bev/grid_sliders.cpp
  bev/intervals_pane.cpp
  bev/layer_colours.cpp
  bev/map_painter.cpp
  bev/map_view.cpp
  bev/map_viewport.cpp
  bev/side_pane.cpp
  bev/side_view.cpp
  bev/sources_pane.cpp
  bev/strip_view.cpp
  common/axis_canvas.cpp
  common/axis_layout.cpp
  common/axis_view.cpp
  common/details_panel.cpp
  common/dump_model.cpp
  common/findings_model.cpp
  common/findings_panel.cpp
  common/lane.cpp
  common/layouts.cpp
  common/message_banner.cpp
  common/minimap.cpp
  common/option_field.cpp
  common/painting.cpp
  common/plain_text.cpp
  common/plot.cpp
  common/search_bar.cpp
  common/selection.cpp
  common/settings_form.cpp
  common/severity_icon.cpp
  common/sorted_table_model.cpp
  common/stepping.cpp
  common/tables.cpp
  common/theme.cpp
  common/token_text.cpp
  common/view_heading.cpp
  packing/assumptions_bar.cpp
  packing/attention_view.cpp
  packing/boundary_lanes.cpp
  packing/detail_rows.cpp
  packing/figures_view.cpp
  packing/lower_views.cpp
  packing/packed_details.cpp
  packing/packed_lanes_view.cpp
  packing/packing_details.cpp
  packing/packing_navigator.cpp
  packing/packing_page.cpp
  packing/packing_state.cpp
  packing/padding_cost_view.cpp
  packing/sequences_model.cpp
  packing/sequences_view.cpp
  packing/source_rows_view.cpp
  packing/text_layout.cpp
  packing/text_view.cpp
  packing/token_lanes.cpp
  packing/token_styles.cpp
  packing/value_lanes.cpp
  plan/bins_view.cpp
  plan/plan_page.cpp
  positions/curves_view.cpp
  positions/frequencies_view.cpp
  positions/patches_view.cpp
  positions/point_cloud.cpp
  positions/positions_details.cpp
  positions/positions_navigator.cpp
  positions/positions_page.cpp
  positions/positions_state.cpp
  positions/segments_model.cpp
  positions/space_view.cpp
  tensors/axes_bar.cpp
  tensors/colour_scale.cpp
  tensors/heat_map_view.cpp
  tensors/heat_picture.cpp
  tensors/histogram.cpp
  tensors/range_bar.cpp
  tensors/slice_viewer.cpp
  tensors/tensor_tree_model.cpp
  tensors/tensor_tree_view.cpp
  tensors/tensors_page.cpp
  tensors/values_model.cpp)
batchscope_configure_qt_target(batchscope_widgets)
target_link_libraries(batchscope_widgets
  PUBLIC batchscope_engine Qt6::Widgets
  PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport Qt6::Svg)

set(icons ${PROJECT_SOURCE_DIR}/resources/icons)
qt_add_resources(batchscope_widgets icons
  PREFIX /icons
  BASE ${icons}
  FILES ${icons}/batchscope.svg ${icons}/clean.svg ${icons}/error.svg ${icons}/info.svg
        ${icons}/warning.svg)
