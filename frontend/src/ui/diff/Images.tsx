import { type SyntheticEvent, useState } from "react";
import { useTranslation } from "react-i18next";
import styles from "./DiffView.module.css";

/** The two versions of a picture, by their addresses. A version that does not exist has an empty one. */
export function Images({ before, after }: { before: string; after: string }) {
  const { t } = useTranslation();
  return (
    <div className={styles.images}>
      {before && <Version src={before} caption={t("diff.image.old")} />}
      {after && <Version src={after} caption={t("diff.image.new")} />}
    </div>
  );
}

function Version({ src, caption }: { src: string; caption: string }) {
  const [size, setSize] = useState("");
  function onLoad({ currentTarget: image }: SyntheticEvent<HTMLImageElement>) {
    setSize(`${image.naturalWidth} × ${image.naturalHeight}`);
  }
  return (
    <div>
      <p className="muted small">
        {caption} · {size}
      </p>
      <img src={src} alt={caption} onLoad={onLoad} />
    </div>
  );
}
