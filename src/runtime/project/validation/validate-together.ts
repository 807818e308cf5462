// Files can be right only together, such as a page with a reworded heading and a page that links to that heading.

import { addTo } from '../../core/collections.js'
import { type CommandFailure, judge, type Trial, timeless, type ValidationContext } from './validate.js'

/** A candidate that a command has refused on its own. */
export interface Refused extends Trial {
  failure: CommandFailure
}

/** The candidates that the commands accept when they see them side by side, each as the commands left it. */
export async function validateTogether<Member extends Refused>(
  context: ValidationContext,
  refused: readonly Member[],
): Promise<Map<Member, Buffer>> {
  let members = refused

  while (members.length > 0) {
    const { failure, files } = await judge(context, members)
    if (!failure) return new Map(members.map((member, index) => [member, files[index] as Buffer]))

    const culprits = stillFailing(members, failure)
    if (culprits.size === 0) break
    members = members.filter((member) => !culprits.has(member))
  }
  return new Map()
}

/** The members whose own complaint is still made: a line that no other member's failure had. */
function stillFailing<Member extends Refused>(members: readonly Member[], joint: CommandFailure): Set<Member> {
  if (joint.damage) return new Set(members.filter(({ target }) => target.output === joint.damage?.output))

  const linesOf = ({ result }: CommandFailure): Set<string> => new Set(timeless(result.output).split('\n'))
  const saidOf = new Map<string, Member[]>()
  for (const member of members) for (const line of linesOf(member.failure)) addTo(saidOf, line, member)

  const subjects = [...linesOf(joint)].map((line) => saidOf.get(line) ?? [])
  return new Set(subjects.filter(({ length }) => length === 1).flat())
}
