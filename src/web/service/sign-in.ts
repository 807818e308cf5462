import { request, STORED_KEY } from './api.js'

export const isSignInLink = (hash: string): boolean => hash.startsWith('#token=')

/** Trades a link's token for this browser's key. An old or damaged link changes nothing for the tabs that are open. */
export async function signIn(hash: string): Promise<void> {
  try {
    const token = decodeURIComponent(hash.slice('#token='.length))
    const response = await request('sign-in', { method: 'POST' }, token)
    localStorage.setItem(STORED_KEY, ((await response.json()) as { key: string }).key)
  } catch {
    // The page says so if it has no earlier key either.
  }
}
