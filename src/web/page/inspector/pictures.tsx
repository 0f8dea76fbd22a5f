import { useRef } from 'react';

export function Pictures({ pictures }: { pictures: readonly (string | null)[] }) {
  if (pictures.length === 0) return null;
  return (
    <div className="pictures">
      {pictures.map((url, index) => (
        <Picture key={index} url={url} name={`Picture ${index + 1}`} />
      ))}
    </div>
  );
}

function Picture({ url, name }: { url: string | null; name: string }) {
  const lightbox = useRef<HTMLDialogElement>(null);
  if (!url?.startsWith('data:image/')) return <span className="muted">{name} is not in the rollout.</span>;
  return (
    <>
      <button type="button" onClick={() => lightbox.current?.showModal()}>
        <img src={url} alt={name} />
      </button>
      <dialog ref={lightbox} className="lightbox" aria-label={name}>
        <form method="dialog">
          <button type="submit" aria-label="Close">
            <img src={url} alt="" />
          </button>
        </form>
      </dialog>
    </>
  );
}
