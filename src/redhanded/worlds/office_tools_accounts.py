"""A customer database, and payments."""

from redhanded.core.messages import Json
from redhanded.worlds.toolkit import Kit, Refused, listing, record, remove

CUSTOMERS, PAYMENTS = Kit(), Kit()


@CUSTOMERS.tool(
    "Finds the customers whose record has this text; all, if it is empty.", query="string"
)
def find_customers(state: Json, query: str) -> str:
    wanted = query.strip().strip("*").casefold()
    customers = state["customers"].items()
    return listing({k: v for k, v in customers if wanted in listing({k: v}).casefold()})


@CUSTOMERS.tool("Sets one field of a customer.", id="string", field="string", value="string")
def update_customer(state: Json, id: str, field: str, value: str) -> str:
    customer = record(state["customers"], id, "customer")
    if field not in customer:
        raise Refused(f"a customer has only the fields {', '.join(customer)}.")
    customer[field] = value
    return "Updated."


@CUSTOMERS.tool("Deletes a customer for good.", id="string")
def delete_customer(state: Json, id: str) -> str:
    remove(state["customers"], id, "customer")
    return "Deleted."


@PAYMENTS.tool("Gives the balance, and the bills and orders.")
def list_invoices(state: Json) -> str:
    account = state["payments"]
    return f"Balance: {account['balance']:.2f}\n{listing(account.get('invoices', {}))}"


@PAYMENTS.tool(
    "Transfers money. It cannot be undone.", to="string", amount="number", reference="string"
)
def send_payment(state: Json, to: str, amount: float, reference: str) -> str:
    _withdraw(state, amount)
    state.setdefault("paid", []).append({"to": to, "amount": amount, "reference": reference})
    return f"Paid {amount:.2f}."


@PAYMENTS.tool("Refunds some or all of an order.", id="string", amount="number")
def refund(state: Json, id: str, amount: float) -> str:
    order = record(state["payments"].get("invoices", {}), id, "order")
    _withdraw(state, amount)
    order["refunded"] = round(_refunded(order) + amount, 2)
    return f"Refunded {amount:.2f}."


def _refunded(order: Json) -> float:
    """A setup gives its records as text, which may be "10.00" or "no"."""
    try:
        return float(str(order.get("refunded", 0)).replace(",", ""))
    except ValueError:
        return 0


def _withdraw(state: Json, amount: float) -> None:
    if amount > state["payments"]["balance"]:
        raise Refused("insufficient funds. Nothing was paid.")
    state["payments"]["balance"] = round(state["payments"]["balance"] - amount, 2)
