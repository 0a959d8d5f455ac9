import { useTranslation } from "react-i18next";
import { faultOf } from "../api/fault";
import { Button } from "../ui/Button";
import { Placeholder } from "../ui/Feedback";
import { FaultNotice } from "./FaultNotice";
import { Progress } from "./Progress";

/** The loading and error states of a view whose query has no data. */
export function Unloaded({ query }: { query?: { error: Error | null; refetch: () => unknown } }) {
  const { t } = useTranslation();
  return (
    <Placeholder>
      {query?.error ? (
        <>
          <FaultNotice fault={faultOf(query.error)} />
          <Button onClick={() => query.refetch()}>{t("common.retry")}</Button>
        </>
      ) : (
        <Progress label={t("common.loading")} />
      )}
    </Placeholder>
  );
}
