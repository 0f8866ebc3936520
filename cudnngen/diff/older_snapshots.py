"""What an older cudnngen left out of its snapshots. Binding it now is no change."""

from cudnngen import ir
from cudnngen.targets.api_queries import named_fields

# Why it skipped each kind of declaration that is bound today.
OLD_REASONS = {
    ir.Variable: "it is a variable",
    ir.Function: "it takes a variable number of arguments",
    ir.Initializer: "it is neither a constant nor a type",
}


def was_beyond_reach(api: ir.Api, item: ir.Item, reason: str) -> bool:
    """Whether the other side skips the item only because it is an older snapshot."""
    if isinstance(item, ir.Alias):
        function = api.by_name[item.function]
        return isinstance(function, ir.Function) and function.variadic
    is_plain = isinstance(item, ir.Function) and not item.variadic
    return not is_plain and OLD_REASONS.get(type(item)) == reason


def hides_fields(api: ir.Api, record: ir.Record) -> bool:
    """Whether it is storage without stored fields, or has such an anonymous member."""
    inner = (api.definition(each.type) for each in record.all_fields if each.anonymous)
    return not record.all_fields or any(
        isinstance(each, ir.Record) and hides_fields(api, each) for each in inner
    )


def declared_in_storage(api: ir.Api, item: ir.Item, other: ir.Api) -> bool:
    """Whether it is declared within a struct whose fields the other side hides."""
    place = item.location
    for record in api.records:
        namesake, start = other.by_name.get(record.name), record.location
        if isinstance(namesake, ir.Record) and hides_fields(other, namesake):
            lines = [f.location.line for f in named_fields(api, record) if f.location]
            within = range(start.line, max(lines) + 1) if start and lines else ()
            if start and place and place.file == start.file and place.line in within:
                return True
    return False
