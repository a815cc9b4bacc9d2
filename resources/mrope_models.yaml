# The vision-language models whose M-RoPE position ids Batchscope knows. A new model is one entry.
#
#   types            its `model_type` values in config.json
#   start, end       the markers around an image or a video
#   video-start, video-end   a second pair of markers
#   image, video     the placeholder ids
#   video-between    for a model without a video id: the image id is video between these two ids
#   frames           each frame of a video is a segment of its own
#   temporal-merge   the frames that make one step of a video
#   rate             positions for each second of video; a model that has one is *timed*
#   rate-key         where config.json has it, and `unset-rate` what transformers takes without it
#   section, pattern which rotary frequency takes which axis
#   variants         the implementations there are of it; the first is the default
#   fractional       its positions are not rounded
#   unsupported      why these keys cannot describe it; such an entry has only `types` besides

- &qwen2
  name: qwen2-vl
  types: [qwen2_vl]
  start: 151652
  end: 151653
  image: 151655
  video: 151656
  section: [16, 24, 24]
  pattern: chunked
  variants: [hf-4.51, hf-4.57, hf-5.3, hf-5.17, hf-5.27, vllm, tgi, tgi-kernel]

- <<: *qwen2
  name: qwen2.5-vl
  types: [qwen2_5_vl]
  rate: 2
  rate-key: vision_config.tokens_per_second
  unset-rate: 4

- &qwen3
  <<: *qwen2
  name: qwen3-vl
  types: [qwen3_vl, qwen3_vl_moe, cosmos3_omni]
  frames: true
  section: [24, 20, 20]
  pattern: interleaved
  variants: &usual [hf-4.51, hf-4.57, hf-5.3, hf-5.17, hf-5.27, vllm]

- <<: *qwen3
  name: qwen3.5
  types: [qwen3_5, qwen3_5_moe, qwen4, qwen4_moe, qwen4_exp]
  start: 248053
  end: 248054
  image: 248056
  video: 248057
  section: [11, 11, 10]

- <<: *qwen3
  name: cohere-compass
  types: [cohere_compass]
  start: 255028
  end: 255029
  image: 255031
  video: 255032

- <<: *qwen3
  name: cosmos3-edge
  types: [cosmos3_edge]
  start: 20
  end: 21
  image: 19
  video: 18

- name: glm-4v
  types: [glm4v, glm4v_moe, glm46v, glm_ocr]
  start: 151339
  end: 151340
  image: 151343
  video-between: [151341, 151342]
  frames: true
  section: [8, 12, 12]
  pattern: chunked
  variants: *usual

- name: ernie-4.5-vl
  types: [ernie4_5_vl_moe]
  start: 101304
  end: 101305
  video-start: 101306
  video-end: 101307
  image: 100295
  video: 103367
  temporal-merge: 2
  section: [22, 22, 20]
  pattern: ernie
  variants: *usual

- name: paddleocr-vl
  types: [paddleocr_vl]
  start: 101305
  end: 101306
  image: 100295
  video: 100296
  section: [16, 24, 24]
  pattern: chunked
  variants: *usual

- &omni
  <<: *qwen2
  name: qwen2.5-omni
  types: [qwen2_5_omni, qwen2_5_omni_thinker]
  rate: 25
  rate-key: position_id_per_seconds
  unset-rate: 25
  variants: [omni]

- <<: *omni
  name: qwen3-omni
  types: [qwen3_omni_moe, qwen3_omni_moe_thinker]
  rate: 13
  section: [24, 20, 20]
  pattern: interleaved
  fractional: true

- types: [minicpmv4_7]
  unsupported: it lays the slices of an image and their markers out on one canvas

- types: [hy_v4_vl, hunyuan_vl]
  unsupported: each line of an image ends in one more token

- types: [glm_image]
  unsupported: it also numbers the images that it has yet to generate
