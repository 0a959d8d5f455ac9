import { Archive, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Shell.module.css";

interface Props {
  alarming?: boolean;
  icon?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Banner({ alarming, icon = <Archive />, actions, children }: Props) {
  return (
    <div className={styles.banner} data-alarming={alarming} role={alarming ? "alert" : "status"}>
      {alarming ? <TriangleAlert /> : icon}
      <span className="fill">{children}</span>
      {actions}
    </div>
  );
}
