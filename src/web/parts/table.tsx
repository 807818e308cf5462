import type { ComponentChildren, VNode } from 'preact'

export function Table({ headings, children }: { headings: string[]; children: ComponentChildren }): VNode {
  return (
    <div class="card scroll">
      <table>
        <thead>
          <tr>
            {headings.map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  )
}
