;; A core module that exports `schema` and `resources`. Each plan grows its table.
(module
  (memory (export "memory") 1)
  (table $table 0 funcref)
  (global $free (mut i32) (i32.const 1024))

  ;; At 0, the place and length of the schema. From 8, zeros, which are an empty answer.
  (data (i32.const 0) "\80\00\00\00\58\00\00\00")
  (data (i32.const 128) "{\"revision\":3,\"name\":\"table\",\"version\":\"1.0.0\",\"resources\":{\"table_grow\":{\"plan\":true}}}")

  (func (export "cabi_realloc") (param i32 i32 i32) (param $size i32) (result i32)
    (global.get $free)
    (global.set $free
      (i32.and
        (i32.add (i32.add (global.get $free) (local.get $size)) (i32.const 7))
        (i32.const -8))))

  (func (export "tfwasm:guest/schema@1.0.0#describe") (result i32)
    (i32.const 0))

  (func (export "tfwasm:guest/resources@1.0.0#validate")
    (param i32 i32 i32 i32 i32 i32 i32 i32) (result i32)
    (i32.const 8))

  (func (export "tfwasm:guest/resources@1.0.0#plan") (param i32) (result i32)
    (drop (table.grow $table (ref.null func) (i32.const 200000)))
    (i32.const 8)))
