<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.batchscope.Batchscope</id>
  <name>Batchscope</name>
  <summary>See what a model is really fed</summary>
  <developer_name>The Batchscope developers</developer_name>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later AND Apache-2.0</project_license>
  <description>
    <p>
      Batchscope opens a batch from any trainer, checks its boundaries, labels, masks and positions,
      and draws them from the whole batch down to the offending token. It also shows:
    </p>
    <ul>
      <li>the faulty step among a whole run's dumps</li>
      <li>the 3D position ids of images and videos</li>
      <li>what fed each cell of a bird's-eye view</li>
      <li>which profiled rows a predicted latency came from</li>
      <li>TensorRT-LLM's test resources, with beams beside their prompts</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.batchscope.Batchscope.desktop</launchable>
  <provides>
    <binary>batchscope</binary>
    <binary>batchscope-cli</binary>
    <mediatype>application/x-numpy-array</mediatype>
    <mediatype>application/x-numpy-archive</mediatype>
    <mediatype>application/x-safetensors</mediatype>
    <mediatype>application/x-pytorch</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
