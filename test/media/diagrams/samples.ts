import type { Diagram } from '../../../src/terminal/drawing.ts';

const mermaid = (source: string): Diagram => ({ language: 'mermaid', source });

/** One of each kind that models often write. */
export const SAMPLES = {
  flowchart: mermaid(`flowchart LR
  A[Read the request] --> B{Cached?}
  B -- yes --> C[Answer]
  B -- no --> D[(Database)] --> C
  subgraph Storage
    D
  end
  style C fill:#cfc,stroke:#080`),
  sequence: mermaid(`sequenceDiagram
  Client->>+Server: GET /threads
  loop each page
    Server->>Store: read
  end
  Note over Server,Store: under a lock
  Server-->>-Client: 200 OK`),
  class: mermaid(`classDiagram
  Shape <|-- Circle
  Shape <|-- Square
  Shape : +area() double
  Circle : -double radius
  Square : -double side`),
  state: mermaid(`stateDiagram-v2
  [*] --> Idle
  Idle --> Running: start
  Running --> Idle: pause
  Running --> [*]`),
  er: mermaid(`erDiagram
  THREAD ||--o{ TURN : has
  TURN {
    string id PK
    int tokens
  }`),
  gantt: mermaid(`gantt
  dateFormat YYYY-MM-DD
  section Build
  Design :done, a, 2024-01-01, 6d
  Code :active, b, after a, 10d
  section Ship
  Test :crit, after b, 5d`),
  pie: mermaid('pie title Tokens\n  "Input" : 50\n  "Cached" : 30\n  "Output" : 20'),
  git: mermaid(
    'gitGraph\n  commit id: "one"\n  branch fix\n  commit id: "two"\n  checkout main\n  commit id: "three"\n  merge fix',
  ),
  mindmap: mermaid('mindmap\n  root((Reading))\n    Math\n      TeX\n    Diagrams\n      Mermaid\n    Tables'),
  chart: mermaid('xychart-beta\n  x-axis [Mon, Tue, Wed]\n  y-axis "Turns" 0 --> 9\n  bar [3, 8, 5]\n  line [2, 6, 7]'),
  timeline: mermaid('timeline\n  title Releases\n  2023 : First\n  2024 : Second : Third\n  2025 : Fourth'),
  dot: {
    language: 'dot',
    source: `digraph { rankdir=LR
  subgraph cluster_a { label="Front end"; lex -> parse [label="tokens"] }
  parse -> "check the types" -> emit; parse -> error [color=red, style=dashed]
  emit [shape=box, style=filled, fillcolor=lightblue] }`,
  },
} satisfies Record<string, Diagram>;
