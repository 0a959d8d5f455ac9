import { ChevronRight } from "lucide-react";
import { ContextMenu as Context, DropdownMenu as Dropdown } from "radix-ui";
import type { ReactNode } from "react";
import { shownKeys } from "./keys";
import styles from "./Menu.module.css";

export interface MenuItem {
  label: string;
  hint?: string;
  /** Its shortcut, such as "Mod+Shift+F". */
  keys?: string;
  run?: () => void;
  /** Opens beside it, in place of `run`. */
  menu?: MenuItem[][];
  disabled?: boolean;
  dangerous?: boolean;
}

interface Props {
  /** Lines are drawn between the groups. */
  groups: MenuItem[][];
  children: ReactNode;
}

/** A component, so that a closed menu costs nothing to draw. */
function Items({ Kind, groups }: { Kind: typeof Context | typeof Dropdown; groups: MenuItem[][] }): ReactNode {
  return groups
    .filter((group) => group.length > 0)
    .map((group) => (
      <Kind.Group key={group[0]?.label} className={styles.group}>
        {group.map((item) =>
          item.menu ? (
            <Kind.Sub key={item.label}>
              <Kind.SubTrigger className={styles.item}>
                <span className="fill">{item.label}</span>
                <ChevronRight size={14} className="muted" />
              </Kind.SubTrigger>
              <Kind.Portal>
                <Kind.SubContent className={styles.menu} collisionPadding={8}>
                  <Items Kind={Kind} groups={item.menu} />
                </Kind.SubContent>
              </Kind.Portal>
            </Kind.Sub>
          ) : (
            <Kind.Item
              key={`${item.label} ${item.hint}`}
              className={styles.item}
              data-dangerous={item.dangerous || undefined}
              disabled={item.disabled}
              onSelect={item.run}
            >
              <span className="clip">{item.label}</span>
              <span className={`fill muted small ${styles.hint}`}>{item.keys ? shownKeys(item.keys) : item.hint}</span>
            </Kind.Item>
          ),
        )}
      </Kind.Group>
    ));
}

/** The menu of a right click, or of the keyboard's menu key, anywhere in its one child. */
export function ContextMenu({ groups, children }: Props) {
  return (
    <Context.Root modal={false}>
      <Context.Trigger asChild disabled={groups.length === 0}>
        {children}
      </Context.Trigger>
      <Context.Portal>
        <Context.Content className={styles.menu} collisionPadding={8}>
          <Items Kind={Context} groups={groups} />
        </Context.Content>
      </Context.Portal>
    </Context.Root>
  );
}

/** The menu that drops from its one child, a button. */
export function DropdownMenu({ groups, children }: Props) {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{children}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className={styles.menu} align="start" sideOffset={4} collisionPadding={8}>
          <Items Kind={Dropdown} groups={groups} />
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}
