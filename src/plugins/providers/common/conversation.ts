// The messages of a request, as a provider sends them.
import type { ChatMessage, TranslationRequest } from '../../../runtime/contracts/index.js'

/** Under a schema, the replies among the examples take its shape, so that the model sees just one. */
export function conversationOf({ messages }: TranslationRequest, structured: boolean): ChatMessage[] {
  return messages.map(({ role, content }) => ({
    role,
    content: structured && role === 'assistant' ? `{"t":${content}}` : content,
  }))
}

/** With no system message, and no role twice in a row. */
export function alternating(messages: readonly ChatMessage[]): ChatMessage[] {
  const turns: ChatMessage[] = []

  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user'
    const last = turns.at(-1)

    if (last?.role === role) last.content += `\n\n${message.content}`
    else turns.push({ role, content: message.content })
  }
  return turns
}
