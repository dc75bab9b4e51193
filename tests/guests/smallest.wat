;; A guest that declares nothing. Tests add to it what must be refused at load.
(component
  ;; IMPORTS
  (core module $main
    (memory (export "memory") 1)
    ;; At 0, the place and length of the schema.
    (data (i32.const 0) "\08\00\00\00\32\00\00\00{\"revision\":3,\"name\":\"smallest\",\"version\":\"1.0.0\"}")
    (func (export "describe") (result i32) (i32.const 0)))
  (core instance $main (instantiate $main))
  (func $describe (result string)
    (canon lift (core func $main "describe") (memory (core memory $main "memory"))))
  (instance $schema (export "describe" (func $describe)))
  (export "tfwasm:guest/schema@1.0.0" (instance $schema)))
