import { type ReactNode, useMemo } from 'react';
import { indentJson, memberText } from '../format/json-text.js';

/** More than this takes a browser too long to lay out. */
const MAX_SHOWN_LENGTH = 50_000;

/** Shows text unchanged or, with `indent`, as indented JSON that keeps every digit. */
export function Code({ text, indent }: { text: string; indent?: boolean }): ReactNode {
  const { content, whole } = useMemo(() => {
    if (!indent || !/^\s*[[{]/.test(text)) {
      return { content: text.slice(0, MAX_SHOWN_LENGTH), whole: text.length <= MAX_SHOWN_LENGTH };
    }
    const { tokens, whole } = indentJson(text, MAX_SHOWN_LENGTH);
    const content = tokens.map(({ text, role }, index) =>
      role ? (
        <span key={index} className={role}>
          {text}
        </span>
      ) : (
        text
      ),
    );
    return { content, whole };
  }, [text, indent]);

  return (
    <>
      <pre className="code" tabIndex={0}>
        {content}
      </pre>
      {!whole && (
        <p className="note">
          This is only the start of its {text.length.toLocaleString()} characters.
        </p>
      )}
    </>
  );
}

export function Member({ of: json, name }: { of: string; name: string }): ReactNode {
  return <Code text={useMemo(() => memberText(json, name), [json, name])} indent />;
}
