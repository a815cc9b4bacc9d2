base: &base {ids: [0x1f, 2], x: .inf}
other:
  <<: *base
  t: tensor([1., 2.])
  rows: [*base, !!int 3]
