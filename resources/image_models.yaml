# How models store the pixels of their images. A model that stacks whole images needs no entry.
#
#   types          its `model_type` values in config.json
#   mrope          the entries of mrope_models.yaml that store pixels in this way
#   width          the values in a patch, if they give the model away
#   merge          the patches along each side of one token; 2 if it is left out
#   raster         patches come line by line, and not token by token
#   order          the axes of a patch, slowest first: ctyx, which is the default, tcyx or tyxc
#   normalisation  clip, half, imagenet or none; preprocessor_config.json wins over it
#   patch          it stacks images of any size, which must be a multiple of `merge` patches this wide

- name: qwen2-vl
  types: [qwen2_vl, qwen2_5_vl, qwen2_5_omni, qwen2_5_omni_thinker, exaone4_5, glm4v, glm4v_moe, glm46v, glm_ocr]
  mrope: [qwen2-vl, qwen2.5-vl, qwen2.5-omni, glm-4v]
  width: 1176
  normalisation: clip
- name: qwen3-vl
  types: [qwen3_vl, qwen3_vl_moe, qwen3_5, qwen3_5_moe, qwen3_omni_moe, qwen3_omni_moe_thinker]
  mrope: [qwen3-vl, qwen3.5, qwen3-omni]
  width: 1536
  normalisation: half
- name: ernie-4.5-vl
  types: [ernie4_5_vl_moe]
  mrope: [ernie-4.5-vl]
  width: 588
  normalisation: clip
- name: cosmos3-edge
  types: [cosmos3_edge]
  mrope: [cosmos3-edge]
  order: tyxc
  normalisation: half
- name: paddleocr-vl
  types: [paddleocr_vl, kimi_k25, kimi_vl]
  mrope: [paddleocr-vl]
  raster: true
- name: hunyuan-vl
  types: [hunyuan_vl]
  raster: true
- name: muse-glimmer
  types: [muse_glimmer]
  raster: true
  order: tcyx
- name: pixtral
  types: [pixtral]
  patch: 16
  merge: 1
- name: mistral3
  types: [mistral3, lighton_ocr]
  patch: 14
