import { ChevronRight } from "lucide-react";
import { ContextMenu as Context, DropdownMenu as Dropdown } from "radix-ui";
import type { ReactNode } from "react";
import type { Command, MenuItem, Submenu } from "./command";
import { shownKeys } from "./keys";
import styles from "./Menu.module.css";

interface Props {
  /** Lines are drawn between the groups. */
  groups: MenuItem[][];
  children: ReactNode;
}

type MenuKind = typeof Context | typeof Dropdown;

/** A component, so that a closed menu costs nothing to draw. */
function Items({ Kind, groups }: { Kind: MenuKind; groups: MenuItem[][] }): ReactNode {
  return groups
    .filter((group) => group.length > 0)
    .map((group) => (
      <Kind.Group key={group[0]?.id} className={styles.group}>
        {group.map((item) =>
          "menu" in item ? (
            <SubmenuItem key={item.id} Kind={Kind} submenu={item} />
          ) : (
            <CommandItem key={item.id} Kind={Kind} command={item} />
          ),
        )}
      </Kind.Group>
    ));
}

function SubmenuItem({ Kind, submenu }: { Kind: MenuKind; submenu: Submenu }) {
  return (
    <Kind.Sub>
      <Kind.SubTrigger className={styles.item}>
        <span className="fill">{submenu.label}</span>
        <ChevronRight size={14} className="muted" />
      </Kind.SubTrigger>
      <Kind.Portal>
        <Kind.SubContent className={styles.menu} collisionPadding={8}>
          <Items Kind={Kind} groups={submenu.menu} />
        </Kind.SubContent>
      </Kind.Portal>
    </Kind.Sub>
  );
}

function CommandItem({ Kind, command }: { Kind: MenuKind; command: Command }) {
  const { label, hint, keys, whyDisabled, dangerous, run } = command;
  const aside = keys ? shownKeys(keys) : hint;
  return (
    <Kind.Item
      className={styles.item}
      data-dangerous={dangerous || undefined}
      disabled={Boolean(whyDisabled)}
      aria-description={whyDisabled || undefined}
      onSelect={() => run()}
    >
      <span className={`clip ${styles.label}`}>{label}</span>
      {whyDisabled && (
        <span className={`clip muted small ${styles.reason}`} aria-hidden>
          {whyDisabled}
        </span>
      )}
      {aside && <span className={`clip muted small ${styles.aside}`}>{aside}</span>}
    </Kind.Item>
  );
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
