# US dollars for a million tokens. The source is the table in ccusage 20.0.24.
claude-3-5-haiku: {input: 0.8, output: 4, cache_read: 0.08, cache_write: 1, cache_write_hour: 1.6}
claude-3-7-sonnet: {input: 3, output: 15, cache_read: 0.3, cache_write: 3.75, cache_write_hour: 6}
claude-fable-5: {input: 10, output: 50, cache_read: 1, cache_write: 12.5, cache_write_hour: 20}
claude-fable-5-1: {input: 10, output: 50, cache_read: 0.25, cache_write: 12.5, cache_write_hour: 20}
claude-haiku-4-5: {input: 1, output: 5, cache_read: 0.1, cache_write: 1.25, cache_write_hour: 2}
claude-mythos-5: {input: 10, output: 50, cache_read: 1, cache_write: 12.5, cache_write_hour: 20}
claude-opus-4: {input: 15, output: 75, cache_read: 1.5, cache_write: 18.75, cache_write_hour: 30}
claude-opus-4-1: {input: 15, output: 75, cache_read: 1.5, cache_write: 18.75, cache_write_hour: 30}
claude-opus-4-5: {input: 5, output: 25, cache_read: 0.5, cache_write: 6.25, cache_write_hour: 10}
claude-opus-4-6: {input: 5, output: 25, cache_read: 0.5, cache_write: 6.25, cache_write_hour: 10}
claude-opus-4-7: {input: 5, output: 25, cache_read: 0.5, cache_write: 6.25, cache_write_hour: 10}
claude-opus-4-8: {input: 5, output: 25, cache_read: 0.5, cache_write: 6.25, cache_write_hour: 10}
claude-opus-5: {input: 5, output: 25, cache_read: 0.5, cache_write: 6.25, cache_write_hour: 10}
claude-sonnet-4: {input: 3, output: 15, cache_read: 0.3, cache_write: 3.75, cache_write_hour: 6}
claude-sonnet-4-5: {input: 3, output: 15, cache_read: 0.3, cache_write: 3.75, cache_write_hour: 6}
claude-sonnet-4-6: {input: 3, output: 15, cache_read: 0.3, cache_write: 3.75, cache_write_hour: 6}
claude-sonnet-5: {input: 2, output: 10, cache_read: 0.2, cache_write: 2.5, cache_write_hour: 4}
gemini-2.5-flash: {input: 0.3, output: 2.5, cache_read: 0.03}
gemini-2.5-flash-lite: {input: 0.1, output: 0.4, cache_read: 0.01}
gemini-2.5-pro: {input: 1.25, output: 10, cache_read: 0.125}
gemini-3-flash: {input: 0.5, output: 3, cache_read: 0.05}
gemini-3-flash-preview: {input: 0.5, output: 3, cache_read: 0.05}
gemini-3-pro: {input: 2, output: 12, cache_read: 0.2}
gemini-3-pro-preview: {input: 2, output: 12, cache_read: 0.2}
gemini-3.1-flash-lite: {input: 0.25, output: 1.5, cache_read: 0.025}
gemini-3.1-flash-lite-preview: {input: 0.25, output: 1.5, cache_read: 0.025}
gemini-3.1-pro: {input: 2, output: 12, cache_read: 0.2}
gemini-3.1-pro-preview: {input: 2, output: 12, cache_read: 0.2}
gemini-3.5-flash: {input: 1.5, output: 9, cache_read: 0.15}
gemini-3.5-flash-lite: {input: 0.3, output: 2.5, cache_read: 0.03}
gemini-3.8-flash: {input: 0.75, output: 3.75, cache_read: 0.075}
gpt-5: {input: 1.25, output: 10, cache_read: 0.125}
gpt-5-codex: {input: 1.25, output: 10, cache_read: 0.125}
gpt-5-mini: {input: 0.25, output: 2, cache_read: 0.025}
gpt-5.1: {input: 1.25, output: 10, cache_read: 0.125}
gpt-5.1-codex: {input: 1.25, output: 10, cache_read: 0.125}
gpt-5.1-codex-max: {input: 1.25, output: 10, cache_read: 0.125}
gpt-5.1-codex-mini: {input: 0.25, output: 2, cache_read: 0.025}
gpt-5.2: {input: 1.75, output: 14, cache_read: 0.175}
gpt-5.2-codex: {input: 1.75, output: 14, cache_read: 0.175}
gpt-5.3-codex: {input: 1.75, output: 14, cache_read: 0.175}
gpt-5.4: {input: 2.5, output: 15, cache_read: 0.25}
gpt-5.4-mini: {input: 0.75, output: 4.5, cache_read: 0.075}
gpt-5.5: {input: 5, output: 30, cache_read: 0.5}
gpt-5.6-luna: {input: 0.2, output: 1.2, cache_read: 0.02, cache_write: 0.25}
gpt-5.6-sol: {input: 4, output: 20, cache_read: 0.4, cache_write: 5}
gpt-5.6-terra: {input: 2, output: 12, cache_read: 0.2, cache_write: 2.5}
gpt-6-astra: {input: 10, output: 50, cache_read: 1, cache_write: 12.5}

# These are newer than that table, and follow from the costs that Claude Code 2.1.358 reports.
claude-fable-5-2: {input: 8, output: 40, cache_read: 0.2, cache_write: 10, cache_write_hour: 16}
claude-opus-5-6: {input: 4, output: 20, cache_read: 0.2, cache_write: 5, cache_write_hour: 8}
