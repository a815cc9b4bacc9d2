# The trainers whose batches Batchscope knows. A new trainer is one entry. A batch is read as the
# first one whose signs it shows.
#
#   name             what --trainer and the JSON call it; `title` is what people call it
#   signs            sets of names. A batch shows a set if it has a tensor of each name, and none of
#                    a name that starts with "!"
#   tuple            the roles of a tuple of as many [B, 1, S] tensors, which is a sign too
#   names            its names, each with the usual name of that role
#   labels           shifted: label i is token i + 1. unshifted: the loss shifts them. either: its
#                    releases differ, so the labels themselves decide
#   loss-mask        shifted: entry i of loss_mask says whether token i + 1 is trained
#   cut              how context parallelism cuts a row: sequences (a zigzag in each one, which is
#                    the default), row (one zigzag), or slices (one after the other)
#   across-documents why a batch that trains all its tokens may do so across its documents. The rules
#                    on boundaries then give only notes, and `across-documents-cut` replaces `cut`
#   square-mask      additive: its model adds a mask of rank 4 to the attention scores
#   axes             rows-first: position ids with several axes are [B, axes, S]
#   max-seqlen       plain: its model reads max_seqlen, and not max_seqlen_q

trainers:
  - name: maxtext
    title: MaxText
    signs:
      - [inputs, targets, inputs_segmentation]
    names:
      inputs: input_ids
      targets: labels
      inputs_segmentation: attention_mask
      targets_segmentation: loss_mask
      inputs_position: position_ids
    labels: shifted
    cut: row

  - name: torchtune
    title: torchtune
    signs:
      - [tokens, input_pos]
    names: {input_pos: position_ids, mask: attention_mask}
    labels: either
    cut: row

  - name: torchtitan
    title: torchtitan
    signs:
      - [input, positions]
      - [input, labels, "!input_ids", "!tokens"]
    names: {input: input_ids, positions: position_ids}
    labels: shifted
    cut: row

  - name: openrlhf
    title: OpenRLHF
    signs:
      - [sequences, action_mask]
    tuple: [input_ids, attention_mask, loss_mask]
    names: {sequences: input_ids, action_mask: loss_mask}
    loss-mask: shifted
    cut: slices

  - name: slime
    title: slime
    signs:
      - [tokens, full_loss_masks]
      - [tokens, loss_masks, response_lengths]
      - [cu_seqlens_q, loss_mask, "!labels", "!shift_labels"]
    names: {full_loss_masks: loss_mask, loss_masks: response_mask}
    loss-mask: shifted

  - name: verl
    title: verl
    signs:
      - [input_ids, responses]
      - [input_ids, response_mask]
    cut: slices
    square-mask: additive
    axes: rows-first

  - name: verl-fused
    title: verl's forward pass with fused kernels
    signs:
      - [input_ids, shift_labels, temperature]
    cut: slices
    across-documents: verl masks these labels after the forward pass

  - name: automodel
    title: NeMo Automodel
    signs:
      - [input_ids, seq_lens_padded]
      - [input_ids, _packed_seq_ids]
      - [input_ids, cu_seqlens, "!cu_seqlens_q"]
    labels: shifted
    max-seqlen: plain

  - name: megatron-hybrid
    title: Megatron-LM with hybrid context parallelism
    signs:
      - [tokens, local_cp_size]
    labels: shifted
    cut: row

  - name: megatron-bridge
    title: Megatron-Bridge
    signs:
      - [tokens, cu_seqlens_q]
      - [tokens, cu_seqlens_argmin]
    labels: shifted

  - name: megatron-core
    title: Megatron Core with TransformerEngine
    signs:
      - [cu_seqlens_q]
    labels: shifted

  - name: megatron
    title: Megatron-LM
    signs:
      - [tokens, labels, loss_mask]
      - [tokens, labels, position_ids]
      - [tokens, labels, cu_seqlens]
    labels: shifted
    across-documents: Megatron's pre-training does so by default
    across-documents-cut: row

  - name: nemo-packed
    title: NeMo's packed dataset
    signs:
      - [input_ids, seq_start_id]
    loss-mask: shifted
  - name: trl-packed
    title: TRL's packed dataset
    signs:
      - [input_ids, seq_lengths]
    labels: unshifted
    across-documents: TRL's collator ignores each sequence's first label later

  - name: trl
    title: TRL
    signs:
      - [input_ids, completion_mask]
      - [input_ids, assistant_masks]
      - [prompt_ids, completion_ids]
      - [chosen_input_ids]
      - [chosen_ids]
    labels: unshifted
    square-mask: additive

  - name: transformers
    title: transformers
    signs:
      - [input_ids, labels]
      - [input_ids, shift_labels]
      - [input_ids, attention_mask]
      - [input_ids, cu_seq_lens_q]
    labels: unshifted
    square-mask: additive

  # The batches of these two have the names of transformers, so only --trainer selects them.
  - name: axolotl
    title: Axolotl
    labels: unshifted
    cut: slices
    square-mask: additive

  - name: llama-factory
    title: LLaMA-Factory
    labels: unshifted
    square-mask: additive

# These names are read in any trainer's batch that shows the signs.
other-names:
  - signs:
      - [input_ids, targets, "!labels", "!shift_labels"]
      - [tokens, targets, "!labels", "!shift_labels"]
    names: {targets: labels}
  - signs:
      - [inputs, targets, "!input_ids", "!tokens", "!labels"]
      - [inputs, labels, "!input_ids", "!tokens"]
    names: {inputs: input_ids, targets: labels}
  - signs:
      - [query_responses, "!tokens"]
    names: {query_responses: input_ids}
  - signs:
      - [cu_seq_lens]
    names: {cu_seq_lens: cu_seq_lens_q}
