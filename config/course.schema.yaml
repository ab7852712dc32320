# JSON Schema of a course file. docs/courses.md explains each key.
type: object
additionalProperties: false
if: {required: [loop]}
then: {required: [size, start], if: {required: [parking]}, else: {required: [bays]}}
else: {required: [size, junctions, roads, start, bays]}
properties:
  size: {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: 1, maximum: 12}}
  surface: {enum: [asphalt, tape]}
  lane_width: {type: number, minimum: 0.2, maximum: 0.4}
  corners:
    type: object
    additionalProperties: false
    properties:
      style: {enum: [chamfered, rounded]}
      bend: {type: number, minimum: 0, maximum: 1}
      junction: {type: number, minimum: 0, maximum: 0.2}
  junctions:
    type: object
    minProperties: 1
    maxProperties: 40
    propertyNames: {type: [string, integer], pattern: '^[\w-]{1,40}$'}
    additionalProperties: {$ref: "#/$defs/point"}
  roads:
    type: array
    minItems: 1
    maxItems: 80
    items: {type: array, minItems: 2, maxItems: 100, items: {$ref: "#/$defs/place"}}
  loop: {type: array, minItems: 3, maxItems: 100, items: {$ref: "#/$defs/point"}}
  start:
    type: object
    additionalProperties: false
    required: [at, facing]
    properties:
      at: {$ref: "#/$defs/point"}
      facing: {$ref: "#/$defs/heading"}
  bays:
    type: array
    minItems: 1
    maxItems: 9
    items:
      type: object
      additionalProperties: false
      required: [number, at, facing]
      properties:
        number: {type: integer, minimum: 1, maximum: 9}
        at: {$ref: "#/$defs/point"}
        facing: {$ref: "#/$defs/heading"}
        car: {$ref: "#/$defs/point"}
        points: {type: integer, minimum: 0, maximum: 100}
  parking: {type: array, minItems: 14, maxItems: 40, items: {$ref: "#/$defs/point"}}
  crosswalks:
    type: array
    maxItems: 4
    items:
      type: object
      additionalProperties: false
      required: [at]
      properties:
        at: {$ref: "#/$defs/point"}
        walk: {type: array, minItems: 2, maxItems: 2, items: {$ref: "#/$defs/point"}}
  truck: {type: array, minItems: 3, maxItems: 200, items: {$ref: "#/$defs/place"}}
  scenery:
    type: array
    maxItems: 20
    items:
      type: object
      additionalProperties: false
      required: [kind, at]
      properties:
        kind: {enum: [tree, big_tree, fir, decoy]}
        at: {type: array, maxItems: 50, items: {$ref: "#/$defs/point"}}
        facing: {$ref: "#/$defs/heading"}
$defs:
  coordinate: {type: number, minimum: -6, maximum: 6}
  point: {type: array, minItems: 2, maxItems: 2, items: {$ref: "#/$defs/coordinate"}}
  place: {type: [array, string, integer], minItems: 2, maxItems: 2, items: {$ref: "#/$defs/coordinate"}}
  heading:
    if: {type: number}
    then: {minimum: -360, maximum: 360}
    else: {enum: [east, north, west, south]}
