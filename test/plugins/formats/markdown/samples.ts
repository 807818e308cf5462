export const PAGE = `---
title: "Harbour guide"
description: >-
  Where to moor,
  and what it costs
sidebar_position: 2
---

# Harbour guide

Read **[the chart](chart.md)** and run \`moor --now\` first,
then see [the fees](#fees) or [tides].

## Fees {#fees}

| Boat  | Fee a night |
| ----- | ----------: |
| Small |         $12 |
| Large | Ask \\| call |

- Bring a rope
- [x] Bring a lamp
  1. Fill it with oil
     before you leave

> [!NOTE]
> The office closes
> at noon.[^1]

:::tip[Good to know]
Water is free :tada:
:::

\`\`\`\`md
\`\`\`sh
moor --help
\`\`\`
\`\`\`\`

![A small boat](boat.png "Boat")

<details>
<summary>More about <b>mooring</b></summary>

Ask at the office.

</details>

[tides]: https://example.com/tides
[^1]: Earlier on Sundays.
`

export const TEMPLATES = `{% if user %}
Welcome back, {{ user.name | title }}.
{% endif %}

See [the list]({{< ref "list.md" >}}) while $a_1 < b_2$ holds.

{% highlight ruby %}
puts "Hello there"

exit
{% endhighlight %}

$$
a = b
$$

!!! note "Mind the step"

    The quay is wet.

::: details Open this {open}
Nothing here.
:::

<<< @/snippets/moor.js
`

export const MDX = `---
title: Tabs
---

import { Tabs, Tab } from './tabs.js'

export const year = {
  now: 2020,
}

## Boats {#boats}

Start here.<br /> See [setup](./a.mdx) in {year.now}.

<Tabs
  group="boats"
>
  <Tab label="Sail">Wind is free</Tab>
  <Tab label="Motor">
    Fuel is <em>not</em> free,
    and oil costs too.

    - Check the tank
  </Tab>
</Tabs>

{/* Not for readers */}
`
