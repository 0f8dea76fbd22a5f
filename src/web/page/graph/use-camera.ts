import { select } from 'd3-selection';
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import { useLayoutEffect, useMemo, useState } from 'react';
import { CHIP_HEIGHT } from './layout.ts';

export interface Size {
  readonly width: number;
  readonly height: number;
}

export type Camera = ReturnType<typeof useCamera>['camera'];

/** Pixels kept between a revealed chip and the viewport's edge. */
const CLEARANCE = 56;

export function useSize(element: HTMLElement | null): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    if (!element) return;
    const observer = new ResizeObserver(() => setSize({ width: element.clientWidth, height: element.clientHeight }));
    observer.observe(element);
    return () => observer.disconnect();
  }, [element]);
  return size;
}

/** Zoom and pan of a `world` within a viewport. `onLeaveTail` hears when the user moves the world's end out of sight. */
export function useCamera(element: HTMLElement | null, viewport: Size, world: Size, onLeaveTail: () => void) {
  const [transform, setTransform] = useState(zoomIdentity);
  const [behaviour] = useState(() =>
    zoom<HTMLElement, unknown>()
      .scaleExtent([0.2, 3])
      .clickDistance(4)
      .filter((event) => (event.type === 'wheel' ? event.ctrlKey || event.metaKey : !event.button))
      // The default is ten times as fast with Ctrl, which suits a pinch and not a wheel.
      .wheelDelta((event) => -Math.max(-40, Math.min(40, event.deltaY)) / 120),
  );

  const camera = useMemo(() => {
    const now = () => (element ? zoomTransform(element) : zoomIdentity);
    const constrain = ({ k, x, y }: ZoomTransform) => {
      const spare = viewport.width - world.width * k;
      const left = spare >= 0 ? spare / 2 : Math.min(0, Math.max(spare, x));
      return zoomIdentity.translate(left, Math.min(0, Math.max(viewport.height - world.height * k, y))).scale(k);
    };
    const move = (to: ZoomTransform) => element && behaviour.transform(select(element), constrain(to));
    const panBy = (x: number, y: number) => move(now().translate(x / now().k, y / now().k));
    const zoomBy = (factor: number) => element && behaviour.scaleBy(select(element), factor);
    return {
      constrain,
      panBy,
      zoomBy,
      fit: () => zoomBy(viewport.width / world.width / now().k),
      toTail: () => panBy(0, -world.height * now().k),
      atTail: () => now().applyY(world.height) <= viewport.height + 1,
      reveal(chip: { x: number; y: number; width: number }) {
        const [left, top] = now().apply([chip.x, chip.y]);
        const [right, bottom] = now().apply([chip.x + chip.width, chip.y + CHIP_HEIGHT]);
        panBy(
          Math.max(-left, Math.min(0, viewport.width - right)),
          Math.max(CLEARANCE - top, Math.min(0, viewport.height - CLEARANCE - bottom)),
        );
      },
    };
  }, [element, behaviour, viewport.width, viewport.height, world.width, world.height]);

  useLayoutEffect(() => {
    if (element) select(element).call(behaviour).on('dblclick.zoom', null);
  }, [element, behaviour]);

  useLayoutEffect(() => {
    behaviour.constrain(camera.constrain).on('zoom', (event: D3ZoomEvent<HTMLElement, unknown>) => {
      setTransform(event.transform);
      if (event.sourceEvent && !camera.atTail()) onLeaveTail();
    });
    const onWheel = (event: WheelEvent) => {
      event.preventDefault();
      if (event.ctrlKey || event.metaKey) return;
      camera.panBy(-event.deltaX, -event.deltaY);
      if (!camera.atTail()) onLeaveTail();
    };
    element?.addEventListener('wheel', onWheel, { passive: false });
    return () => element?.removeEventListener('wheel', onWheel);
  });

  useLayoutEffect(() => void camera.panBy(0, 0), [camera]);

  // A panel narrower than the narrowest layout shows all three lanes, smaller.
  const fitting = Math.min(1, viewport.width / world.width);
  useLayoutEffect(() => {
    if (element && fitting > 0) behaviour.scaleTo(select(element), fitting);
  }, [element, behaviour, fitting]);

  return { camera, transform };
}
